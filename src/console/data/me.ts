import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Me } from '../../api/routes/keys';
import type { DEFAULT_TENANT } from '../../tenants/tenants';

export const MeContext = createContext<Me | null>(null);

/** It only spares a tenant the controls that would be refused. The server decides what a key may see. */
export const useIsOperator = (): boolean => useContext(MeContext)?.tenant === null;

const OPERATORS_TENANT: typeof DEFAULT_TENANT = 'default';

export const useOwnTenant = (): string => useContext(MeContext)?.tenant ?? OPERATORS_TENANT;
