export const EXIT = {
  failed: 1,
  /** The same campaign had already finished, and nobody was rung. */
  alreadyFinished: 3,
  cancelled: 4,
  /** The contact file has no rows, or all of them were refused. */
  nobodyToCall: 5,
  interrupted: 130,
} as const;
