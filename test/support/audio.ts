/** Silence as 8-bit mono PCM at 8 kHz. */
export function wav(secs: number) {
  const samples = Buffer.alloc(secs * 8000, 128);
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  header.writeUInt32LE(36 + samples.length, 4);
  Buffer.from('10000000' + '01000100' + '401f0000' + '401f0000' + '01000800', 'hex').copy(header, 16);
  header.writeUInt32LE(samples.length, 40);
  return Buffer.concat([header, samples]);
}
