export function Brand() {
  return (
    <div class="brand">
      <img src="/icon.svg" alt="" width={28} height={28} />
      Ringtrue
    </div>
  );
}
