import { Gauge, Inbox, LogOut, Megaphone, Phone, PhoneOff, Wallet, Wrench } from 'lucide-preact';
import { useLocation } from 'preact-iso/router';
import type { Me } from '../../api/routes/keys';
import { signOut } from '../data/session';
import { Badge } from '../ui/badge';
import { Brand } from './brand';

const SECTIONS = [
  { href: '/', name: 'Overview', Icon: Gauge },
  { href: '/campaigns', name: 'Campaigns', Icon: Megaphone },
  { href: '/calls', name: 'Calls', Icon: Phone },
  { href: '/inbox', name: 'Inbox', Icon: Inbox },
  { href: '/do-not-call', name: 'Do not call', Icon: PhoneOff },
  { href: '/balance', name: 'Balance', Icon: Wallet },
  { href: '/activity', name: 'Activity', Icon: Wrench, operatorOnly: true },
];

export function Sidebar({ me }: { me: Me | undefined }) {
  const section = `/${useLocation().path.split('/')[1]}`;
  const allowed = SECTIONS.filter(({ operatorOnly }) => !operatorOnly || me?.tenant === null);
  return (
    <header class="side">
      <div>
        <Brand />
        <nav aria-label="Sections">
          {allowed.map(({ href, name, Icon }) => (
            <a key={href} href={href} aria-current={href === section ? 'page' : undefined}>
              <Icon /> {name}
            </a>
          ))}
        </nav>
        <div class="who">
          {me?.simulated && <Badge tone="warn">Simulated carrier</Badge>}
          <p>
            {me && <strong>{me.tenant ?? 'Operator'}</strong>}
            {me && <small>Key: {me.key.name}</small>}
          </p>
          <button class="quiet" aria-label="Sign out" title="Sign out" onClick={() => signOut()}>
            <LogOut />
          </button>
        </div>
      </div>
    </header>
  );
}
