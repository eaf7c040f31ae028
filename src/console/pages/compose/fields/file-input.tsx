import type { AriaAttributes } from 'preact';

interface FileInputProps extends AriaAttributes {
  id?: string;
  name?: string;
  accept?: string;
  onChosen: (file: File) => void;
}

/** It forgets its file, since a browser says nothing when the file that it holds is chosen again. */
export function FileInput({ onChosen, ...input }: FileInputProps) {
  return (
    <input
      {...input}
      type="file"
      onChange={({ currentTarget: box }) => {
        const [file] = box.files ?? [];
        box.value = '';
        if (file) onChosen(file);
      }}
    />
  );
}
