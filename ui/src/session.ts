import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Session } from "./api/types";

export const SessionContext = createContext<Session>({});

/** Who is using the UI. It only decides what to offer: the registry checks every request. */
export const useSession = () => useContext(SessionContext);
