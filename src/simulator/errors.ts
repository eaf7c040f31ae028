/** A refusal in Telnyx's wire shape. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    title: string,
    readonly pointer?: string,
  ) {
    super(title);
  }

  get body(): object {
    return {
      errors: [
        {
          code: this.code,
          title: this.message,
          source: this.pointer ? { pointer: this.pointer } : undefined,
        },
      ],
    };
  }
}

export function demand<Body extends object>(body: Body, ...fields: (keyof Body & string)[]): void {
  const missing = fields.find((field) => !body[field]);
  if (missing) throw new ApiError(422, '10004', 'Missing required parameter', `/${missing}`);
}

export function demandE164<Body extends object>(body: Body, ...fields: (keyof Body & string)[]): void {
  const wrong = fields.find((field) => !/^\+[1-9]\d{6,14}$/.test(String(body[field])));
  if (wrong) throw new ApiError(422, '10016', 'Phone number must be in +E164 format', `/${wrong}`);
}

export function demandBase64(clientState: string | undefined): void {
  if (clientState && Buffer.from(clientState, 'base64').toString('base64') !== clientState) {
    throw new ApiError(422, '90017', 'Invalid value for client_state', '/client_state');
  }
}

export function demandRange(
  name: string,
  value: number | undefined,
  least: number,
  most: number,
  code = '10015',
): void {
  if (value !== undefined && !(Number.isInteger(value) && value >= least && value <= most)) {
    throw new ApiError(422, code, `${name} must be from ${least} to ${most}`, `/${name}`);
  }
}
