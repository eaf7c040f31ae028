import { QueryClientProvider } from '@tanstack/preact-query';
import { useMemo } from 'preact/hooks';
import { LocationProvider } from 'preact-iso/router';
import { newCache } from '../data/hooks';
import { useSession } from '../data/session';
import { Loading } from '../ui/states';
import { Shell } from './shell';
import { SignIn } from './sign-in';

export function App() {
  const { key, trouble, trying } = useSession();
  // Nothing that one key has read is shown under another.
  const cache = useMemo(newCache, [key]);
  if (trying) return <Loading />;
  if (!key) return <SignIn trouble={trouble} />;
  return (
    <QueryClientProvider key={key} client={cache}>
      <LocationProvider scope={/^\/(?!\/)/}>
        <Shell />
      </LocationProvider>
    </QueryClientProvider>
  );
}
