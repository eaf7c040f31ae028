/**
 * A long list, a page at a time. `read` gets the last row of the page before. Postgres reads the next page while this
 * one is used.
 */
export async function* pages<Row>(
  size: number,
  read: (after: Row | undefined) => Promise<Row[]>,
): AsyncGenerator<Row[]> {
  for (let next: Promise<Row[]> | undefined = read(undefined); next;) {
    const page: Row[] = await next;
    next = page.length < size ? undefined : read(page.at(-1));
    // Its failure is thrown by the next await, if the reader goes on.
    next?.catch(() => undefined);
    yield page;
  }
}
