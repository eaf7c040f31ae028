import type { Route } from '../route';
import { actionRoutes } from './actions';
import { auditRoutes } from './audit';
import { callerIdRoutes } from './caller-ids';
import { callRoutes } from './calls';
import { reviewRoutes } from './campaign-review';
import { campaignRecordRoutes } from './campaign-record';
import { campaignRoutes } from './campaigns';
import { composingRoutes } from './composing';
import { contactRoutes } from './contacts';
import { doctorRoutes } from './doctor';
import { formRoutes } from './forms';
import { erasureRoutes } from './erasure';
import { jobRoutes } from './jobs';
import { keyRoutes } from './keys';
import { listRoutes } from './lists';
import { mediaRoutes } from './media';
import { messageRoutes } from './messages';
import { overviewRoutes } from './overview';
import { recordingRoutes } from './recordings';
import { pretendPhoneRoutes } from './pretend-phone';
import { recordRoutes } from './records';
import { tenantRoutes } from './tenants';

export const ROUTES: Route[] = [
  ...overviewRoutes,
  ...contactRoutes,
  ...listRoutes,
  ...campaignRoutes,
  ...reviewRoutes,
  ...formRoutes,
  ...composingRoutes,
  ...callRoutes,
  ...callerIdRoutes,
  ...mediaRoutes,
  ...tenantRoutes,
  ...messageRoutes,
  ...keyRoutes,
  ...recordingRoutes,
  ...recordRoutes,
  ...actionRoutes,
  ...doctorRoutes,
  ...pretendPhoneRoutes,
  ...auditRoutes,
  ...campaignRecordRoutes,
  ...erasureRoutes,
  ...jobRoutes,
];
