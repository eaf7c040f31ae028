import type { Request } from 'express';

/** The page of a list that a request asks for by number. */
export function numberedPage(items: object[], { query }: Request): object {
  const [number, size] = [
    Number(query['page[number]']) || 1,
    Math.min(250, Number(query['page[size]']) || 20),
  ];
  return {
    data: items.slice((number - 1) * size, number * size),
    meta: {
      page_number: number,
      page_size: size,
      total_pages: Math.ceil(items.length / size),
      total_results: items.length,
    },
  };
}
