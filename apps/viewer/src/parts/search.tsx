import { useEffect, useRef } from 'preact/hooks';
import { change, route } from '../route.js';

/** The box for the address's `q`. The key `/` goes to it. */
export function Search({ label }: { label: string }) {
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target === box.current) return;
      event.preventDefault();
      box.current?.focus();
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <input
      ref={box}
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={`${label} ( / )`}
      spellcheck={false}
      value={route.value.parameters.q ?? ''}
      onInput={({ currentTarget }) => change({ q: currentTarget.value || undefined })}
    />
  );
}
