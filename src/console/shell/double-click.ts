/**
 * The first click of a double click can put something else under the pointer: a dialog's button, or the next row's.
 * The second was not meant for that.
 */
export function ignoreStraySecondClicks(): void {
  let first: { control: Element | null; words: string | undefined } | undefined;
  const judge = (event: MouseEvent): void => {
    const control = (event.target as Element).closest('button, a');
    const words = control?.textContent ?? undefined;
    if (event.detail <= 1) first = { control, words };
    else if (control && (control !== first?.control || words !== first.words)) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener('click', judge, { capture: true });
}
