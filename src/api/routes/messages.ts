import type { Route } from '../route';
import { conversationRoutes } from './conversations';
import { doNotCallRoutes } from './do-not-call';
import { inboxRoutes } from './inbox';
import { keywordRoutes } from './keywords';
import { messageRepeatRoutes } from './message-repeats';
import { outgoingTextRoutes } from './outgoing-texts';
import { sendingNumberRoutes } from './sending-numbers';
import { singleTextRoutes } from './single-texts';

// The inbox comes after the routes whose paths /messages/:id would match.
export const messageRoutes: Route[] = [
  ...messageRepeatRoutes,
  ...outgoingTextRoutes,
  ...singleTextRoutes,
  ...conversationRoutes,
  ...sendingNumberRoutes,
  ...inboxRoutes,
  ...keywordRoutes,
  ...doNotCallRoutes,
];
