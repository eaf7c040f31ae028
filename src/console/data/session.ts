import { useEffect, useState } from 'preact/hooks';

const STORED_KEY = 'ringtrue.key';

interface Session {
  key: string | null;
  /** The last key was refused by the server, rather than given up. */
  refused: boolean;
}

let session: Session = { key: localStorage.getItem(STORED_KEY), refused: false };
const changes = new EventTarget();

function change(next: Session): void {
  session = next;
  changes.dispatchEvent(new Event('change'));
}

export const currentKey = (): string | null => session.key;

export function signIn(key: string): void {
  localStorage.setItem(STORED_KEY, key);
  change({ key, refused: false });
}

export function signOut({ refused = false } = {}): void {
  localStorage.removeItem(STORED_KEY);
  change({ key: null, refused });
}

/** A key in the fragment never reaches a server's log. It is taken out of the address bar and the history. */
export function watchForSignInLink(): void {
  const take = (): void => {
    const key = new URLSearchParams(location.hash.slice(1)).get('key');
    if (!key) return;
    history.replaceState(null, '', location.pathname + location.search);
    signIn(key);
  };
  take();
  addEventListener('hashchange', take);
  // Signing in or out in one tab does so in all of them.
  addEventListener('storage', () => change({ key: localStorage.getItem(STORED_KEY), refused: false }));
}

export function useSession(): Session {
  const [seen, setSeen] = useState(session);
  useEffect(() => {
    const update = (): void => setSeen(session);
    update();
    changes.addEventListener('change', update);
    return () => changes.removeEventListener('change', update);
  }, []);
  return seen;
}
