import { FileText } from 'lucide-preact';
import type { CampaignReport } from '../../../api/routes/campaigns';
import { download } from '../../data/client';
import { DialogButton } from '../../ui/dialog';
import { Choices } from '../../ui/forms/fields';

export function Report({ campaign: { id, name } }: { campaign: CampaignReport }) {
  return (
    <DialogButton
      label="Report"
      icon={FileText}
      title="Download the report"
      confirm="Download"
      values={{ as: 'html' }}
      act={({ as }) =>
        download(`/campaigns/${id}/report${as === 'html' ? '/page' : ''}`, `Report on ${name}.${as}`)
      }
    >
      <p>
        It is the record of who was told what and when, and of who was not reached and why. It covers this
        campaign with its follow-ups and redials.
      </p>
      <Choices
        name="as"
        label="As"
        options={{ html: 'A page to read or print', csv: 'A CSV file for a spreadsheet' }}
      />
    </DialogButton>
  );
}
