import { Smartphone } from 'lucide-preact';
import { useRef, useState } from 'preact/hooks';
import type { Me } from '../../api/routes/keys';
import type { TenantReport } from '../../api/routes/tenant-accounts';
import { useGet } from '../data/hooks';
import { MeContext } from '../data/me';
import { dismissTrouble, useSession } from '../data/session';
import { PretendPhonePanel } from '../pages/pretend-phone/phone';
import { DialogHost } from '../ui/dialog';
import { Loaded, Notice } from '../ui/states';
import { AccountNotice } from '../ui/tenants';
import { ToastHost } from '../ui/toast';
import { Pages } from './pages';
import { Sidebar } from './sidebar';
import { StaleWarning } from './stale-warning';

export function Shell() {
  const me = useGet<Me>('/me');
  const main = useRef<HTMLElement>(null);
  const focusPage = (): void => main.current?.focus({ preventScroll: true });
  const phoneButton = useRef<HTMLButtonElement>(null);
  const [phoneOpen, setPhoneOpen] = useState(false);
  const closePhone = (): void => {
    setPhoneOpen(false);
    phoneButton.current?.focus();
  };
  return (
    <MeContext.Provider value={me.data ?? null}>
      <ToastHost>
        <DialogHost>
          <div class="shell">
            <button class="skip" onClick={focusPage}>
              Skip to the page
            </button>
            <Sidebar me={me.data}>
              {me.data?.simulated && me.data.tenant === null && (
                <button
                  ref={phoneButton}
                  class="wide"
                  aria-expanded={phoneOpen}
                  onClick={() => setPhoneOpen(!phoneOpen)}
                >
                  <Smartphone /> Pretend phone
                </button>
              )}
            </Sidebar>
            <main ref={main} tabIndex={-1}>
              <StaleWarning />
              <RefusedLink />
              {me.data?.tenant && <OwnAccount id={me.data.tenant} />}
              <Loaded result={me}>{() => <Pages onChange={focusPage} />}</Loaded>
            </main>
            {phoneOpen && <PretendPhonePanel onClose={closePhone} />}
          </div>
        </DialogHost>
      </ToastHost>
    </MeContext.Provider>
  );
}

function RefusedLink() {
  const { trouble } = useSession();
  const dismiss = (
    <button class="small" onClick={dismissTrouble}>
      Dismiss
    </button>
  );
  return trouble ? (
    <Notice tone="bad" title="That link did not sign you in." action={dismiss}>
      {trouble} You are still signed in as before.
    </Notice>
  ) : null;
}

function OwnAccount({ id }: { id: string }) {
  const tenant = useGet<TenantReport>(`/tenants/${id}`).data;
  return tenant ? <AccountNotice tenant={tenant} /> : null;
}
