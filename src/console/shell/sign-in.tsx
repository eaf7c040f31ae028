import { signIn } from '../data/session';
import { Field, Form } from '../ui/form';
import { Notice } from '../ui/states';
import { Brand } from './brand';

export function SignIn({ refused }: { refused: boolean }) {
  return (
    <main class="sign-in">
      <Brand />
      <div class="card">
        <Form class="body stack" onSubmit={(fields) => signIn(fields('key'))}>
          <h1>Sign in</h1>
          {refused && <Notice tone="bad">That key is not valid. It may have expired or been revoked.</Notice>}
          <Field label="API key">
            <input type="password" name="key" autocomplete="current-password" autofocus required />
          </Field>
          <button class="primary">Sign in</button>
          <small>
            Paste the operator's key or a tenant's, or open the link that <code>ringtrue up</code> prints. The
            key stays in this browser until you sign out.
          </small>
        </Form>
      </div>
    </main>
  );
}
