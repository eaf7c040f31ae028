const { rmSync } = require('node:fs');

module.exports = async function stopServices() {
  const { home, local } = globalThis.ringtrueServices;
  await local.stop();
  rmSync(home, { recursive: true, force: true });
};
