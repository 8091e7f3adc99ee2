import { useEffect } from "react";

/** Reloads a second after each answer, for as long as `waiting` holds. */
export function usePolling(waiting: boolean, fetching: boolean, reload: () => void) {
  useEffect(() => {
    if (!waiting || fetching) return;
    const timer = setInterval(reload, 1000);
    return () => {
      clearInterval(timer);
    };
  }, [waiting, fetching, reload]);
}
