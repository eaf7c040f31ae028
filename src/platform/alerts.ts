import { type Db, rows } from './db';

export interface Alert {
  kind: string;
  /** What it is about, such as a campaign or a tenant. While one is open, its kind and subject are not raised again. */
  subject: string;
  message: string;
}

export async function raiseAlert(db: Db, { kind, subject, message }: Alert): Promise<void> {
  await rows(db, 'INSERT INTO alerts (kind, subject, message) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING', [
    kind,
    subject,
    message,
  ]);
}

export async function clearAlert(db: Db, { kind, subject }: Omit<Alert, 'message'>): Promise<void> {
  await rows(
    db,
    'UPDATE alerts SET cleared_at = now() WHERE kind = $1 AND subject = $2 AND cleared_at IS NULL',
    [kind, subject],
  );
}
