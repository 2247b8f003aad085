// A text field with a list of suggestions. Any text may be typed, and counts on Enter or when the focus leaves.
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";
import type { Suggestion } from "../model/types";

const mostShown = 80;
const lastWord = /[\p{L}_][\p{L}\p{N}_.]*$/u;

interface Props {
  label: string;
  value: string;
  onCommit: (text: string) => void;
  hint?: string;
  /** What can be the whole text. */
  choices?: () => Suggestion[];
  /** What can end the word that is being typed. Without it, typing filters the choices. */
  words?: () => Suggestion[];
}

export function Combo({ label, value, onCommit, hint, choices, words }: Props): ReactNode {
  const [draft, setDraft] = useState<{ text: string; over: string }>();
  const [isOpen, setIsOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const sent = useRef<string>(undefined);
  const id = useId();
  // A new value from elsewhere takes the place of a draft that has been sent.
  const isDrafting = draft !== undefined && (draft.over === value || sent.current !== draft.text);
  const text = isDrafting ? draft.text : value;
  const typed = !isDrafting ? "" : words ? lastWord.exec(text)?.[0] : text;
  const isWhole = typed === text || text === "" || !isDrafting;
  const offered = !isOpen || (typed === undefined && text !== "") ? [] : ((isWhole ? choices : words)?.() ?? []);
  const shown = offered
    .filter((each) => each.label.toLowerCase().includes(typed?.toLowerCase() ?? ""))
    .slice(0, mostShown);

  useLayoutEffect(() => {
    const box = input.current?.getBoundingClientRect();
    if (!box || !list.current) return;
    const { style, offsetHeight, offsetWidth } = list.current;
    style.minWidth = `${box.width}px`;
    style.left = `${Math.min(box.left, innerWidth - offsetWidth - 4)}px`;
    style.top = `${box.bottom + offsetHeight < innerHeight ? box.bottom + 1 : box.top - offsetHeight - 1}px`;
    list.current.children[active]?.scrollIntoView({ block: "nearest" });
  });

  const commit = (result: string): void => {
    setIsOpen(false);
    setActive(-1);
    setDraft(result === value ? undefined : { text: result, over: value });
    if (result !== value && !(sent.current === result && draft?.text === result)) onCommit(result);
    sent.current = result;
  };
  const type = (result: string): void => {
    sent.current = undefined;
    setDraft({ text: result, over: value });
    setIsOpen(true);
    setActive(-1);
  };
  const pick = ({ label: word, isFunction, detail }: Suggestion): void => {
    const result = (isWhole ? "" : text.slice(0, text.length - (typed?.length ?? 0))) + word;
    if (isFunction && !detail.includes("()")) type(`${result}(`);
    else (isWhole ? commit : type)(isFunction ? `${result}()` : result);
  };
  return (
    <span className={choices ? "combo has-list" : "combo"}>
      <input
        ref={input}
        role={choices && "combobox"}
        aria-label={label}
        aria-expanded={choices && shown.length > 0}
        aria-controls={choices && id}
        aria-activedescendant={active >= 0 ? `${id}-${active}` : undefined}
        placeholder={hint}
        spellCheck={false}
        autoComplete="off"
        value={text}
        onChange={({ target }) => type(target.value)}
        onFocus={({ target }) => target.select()}
        onClick={() => setIsOpen(true)}
        onBlur={() => commit(text)}
        onKeyDown={(event) => {
          const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
          if (step) {
            setIsOpen(true);
            setActive(isOpen ? Math.max(0, Math.min(active + step, shown.length - 1)) : 0);
          } else if (event.key === "Enter") {
            if (shown[active]) pick(shown[active]);
            else commit(text);
          } else if (event.key === "Escape" && (shown.length > 0 || isDrafting)) {
            setDraft(undefined);
            setIsOpen(false);
          } else {
            return;
          }
          event.preventDefault();
        }}
      />
      {shown.length > 0 && (
        <div
          ref={list}
          id={id}
          role="listbox"
          tabIndex={-1}
          className="suggestions"
          onMouseDown={(event) => event.preventDefault()}
        >
          {shown.map((each, index) => (
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              className="item"
              aria-selected={index === active}
              aria-label={each.label}
              title={each.documentation}
              onClick={() => pick(each)}
            >
              <span>{each.label}</span>
              <small>{each.type || each.detail}</small>
            </div>
          ))}
        </div>
      )}
    </span>
  );
}
