# A call's dial is handed straight back to the worker that asked for it.
system.enableActivityEagerExecution:
  - value: true
# Otherwise a short timer may fire a second late.
history.timerProcessorMaxTimeShift:
  - value: 50ms
