import { CircleCheck } from 'lucide-preact';
import { type ComponentChildren, createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';

const SHOWN_MS = 8000;

const ShowToast = createContext<(text: string) => void>(() => undefined);

/** Gives a function that says, for a few seconds, that something has worked. */
export const useToast = () => useContext(ShowToast);

export function ToastHost({ children }: { children: ComponentChildren }) {
  const [text, setText] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setText(''), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <ShowToast.Provider value={setText}>
      {children}
      <div role="status" aria-label="Done">
        {text && (
          <p class="toast">
            <CircleCheck /> {text}
          </p>
        )}
      </div>
    </ShowToast.Provider>
  );
}
