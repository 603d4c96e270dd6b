// TensorFlow's regular expressions are RE2's. They are rewritten here as JavaScript's, which differ in their
// classes, escapes and flags, and in what ends a line.
import {fail, messageOf} from '../../../core/errors.js';

/** The named classes, which are all within ASCII. The last three are `\d`, `\s` and `\w`. */
const CLASSES: Record<string, string | undefined> = {
  alnum: '0-9A-Za-z',
  alpha: 'A-Za-z',
  ascii: '\\0-\\x7f',
  blank: '\\t ',
  cntrl: '\\0-\\x1f\\x7f',
  digit: '0-9',
  graph: '!-~',
  lower: 'a-z',
  print: ' -~',
  punct: '!-/:-@[-`{-~',
  space: '\\t-\\r ',
  upper: 'A-Z',
  word: '\\w',
  xdigit: '0-9A-Fa-f',
  d: '0-9',
  s: '\\t\\n\\f\\r ',
  w: '\\w',
};

const CONTROLS: Record<string, number | undefined> = {a: 7, t: 9, n: 10, v: 11, f: 12, r: 13};
const ASSERTIONS: Record<string, string> = {A: '^', z: '$', b: '\\b', B: '\\B'};

let casedLetters: string[] | undefined;

/** What matches one character, made to match it in any case. JavaScript has that flag only for a whole pattern. */
function inAnyCase(atom: string): string {
  casedLetters ??= Array.from({length: 0x1e944}, (_, code) => String.fromCodePoint(code)).filter(
    (letter) => letter.toLowerCase() !== letter.toUpperCase(),
  );
  const [exact, folded] = [new RegExp(atom, 'u'), new RegExp(atom, 'iu')];
  const changed = casedLetters.filter((letter) => exact.test(letter) !== folded.test(letter));
  const matchedBy = (regex: RegExp): string => changed.filter((letter) => regex.test(letter)).join('');
  return `(?:(?![${matchedBy(exact)}])${atom}|[${matchedBy(folded)}])`;
}

function escaped(code: number): string {
  return `\\u{${code.toString(16)}}`;
}

class Translator {
  /** The flags of each open group, innermost last. */
  private readonly flags = [''];

  constructor(private rest: string) {}

  translate(): string {
    let source = '';
    while (this.rest) source += this.group() ?? this.repetition() ?? this.assertion() ?? this.atoms();
    return source;
  }

  /** Moves past what an anchored expression matches, and gives its groups. */
  private take(regex: RegExp): string[] | undefined {
    const match = regex.exec(this.rest) ?? undefined;
    this.rest = this.rest.slice(match?.[0].length);
    return match;
  }

  private refuse(): never {
    throw new Error(this.rest ? `'${this.rest.slice(0, 8)}' cannot be read` : 'it ends too early');
  }

  private has(flag: string): boolean {
    return (this.flags.at(-1) ?? '').includes(flag);
  }

  private group(): string | undefined {
    if (this.take(/^\|/)) return '|';
    if (this.take(/^\)/)) return this.flags.splice(-1) && ')';
    const [opening, on = '', off = '', end] =
      this.take(/^\((?:\?P?<\w+>|\?([imsU]*)(?:-([imsU]+))?([:)])|(?!\?))/) ?? [];
    if (!opening) return this.rest.startsWith('(') ? this.refuse() : undefined;
    const flags = [...'imsU'].filter((flag) => (this.has(flag) || on.includes(flag)) && !off.includes(flag));
    if (end === ')') this.flags.pop();
    this.flags.push(flags.join(''));
    return end === ')' ? '' : end ? '(?:' : '(';
  }

  private repetition(): string | undefined {
    const [, count, lazy] = this.take(/^([*+?]|\{\d+(?:,\d*)?\})(\??)/) ?? [];
    if (count?.match(/\d+/g)?.some((times) => Number(times) > 1000)) throw new Error(`${count} is over 1000`);
    return count && count + (Boolean(lazy) === this.has('U') ? '' : '?');
  }

  private assertion(): string | undefined {
    const [, edge, letter] = this.take(/^(?:([$^])|\\([AzbB]))/) ?? [];
    if (edge && this.has('m')) return edge === '^' ? '(?:(?<=^|\\n))' : '(?:(?=$|\\n))';
    return (edge ?? letter) && `(?:${edge ?? ASSERTIONS[letter]})`;
  }

  private atoms(): string {
    if (this.take(/^\./)) return this.has('s') ? '[^]' : '[^\\n]';
    const quoted = this.take(/^\\Q(.*?)(?:\\E|$)/s);
    const atoms = quoted
      ? Array.from(quoted[1], (character) => escaped(character.codePointAt(0) as number))
      : [this.bracketed() ?? this.escapedClass() ?? this.character()];
    return (this.has('i') ? atoms.map(inAnyCase) : atoms).join('');
  }

  /** A class cannot hold negated classes in JavaScript, so its members are tried in a lookahead. */
  private bracketed(): string | undefined {
    const opening = this.take(/^\[(\^?)/);
    if (!opening) return undefined;
    const members = [];
    do members.push(this.namedClass() ?? this.escapedClass() ?? this.range());
    while (!this.take(/^\]/));
    return `(?:(?${opening[1] ? '!' : '='}${members.join('|')})[^])`;
  }

  private range(): string {
    const first = this.character();
    return this.take(/^-(?!\])/) ? `[${first}-${this.character()}]` : first;
  }

  private namedClass(): string | undefined {
    const [, negation, name] = this.take(/^\[:(\^?)([a-z]{2,}):\]/) ?? [];
    if (name && !Object.hasOwn(CLASSES, name)) throw new Error(`there is no class [:${name}:]`);
    return name && `[${negation}${CLASSES[name]}]`;
  }

  private escapedClass(): string | undefined {
    const [, letter] = this.take(/^\\([dsw])/i) ?? [];
    if (letter) return `[${letter in CLASSES ? '' : '^'}${CLASSES[letter.toLowerCase()]}]`;
    const [, sign, short, negation, name = short] = this.take(/^\\(p)(?:(\w)|\{(\^?)(\w+)\})/i) ?? [];
    if (!name) return undefined;
    const property = /^([A-Z][a-z]?|Any)$/.test(name) && name !== 'Yi' ? name : `Script=${name}`;
    return `[${(sign === 'P') === Boolean(negation) ? '' : '^'}\\p{${property}}]`;
  }

  private character(): string {
    const [, octal, byte, hex = byte, control, punctuation, plain = punctuation] =
      this.take(
        /^(?:\\(?:(0[0-7]{0,2}|[1-7][0-7]{1,2})|x([\da-fA-F]{2})|x\{([\da-fA-F]+)\}|([afnrtv])|([\0-/:-@[-`{-~]))|([^\\]))/u,
      ) ?? this.refuse();
    return escaped(
      octal
        ? parseInt(octal, 8)
        : hex
          ? parseInt(hex, 16)
          : (CONTROLS[control] ?? (plain.codePointAt(0) as number)),
    );
  }
}

/** The JavaScript expression that matches what an RE2 pattern does. */
export function compileRe2(pattern: string, isGlobal: boolean): RegExp {
  try {
    return new RegExp(new Translator(pattern).translate(), isGlobal ? 'gu' : 'u');
  } catch (error) {
    return fail(`the pattern /${pattern}/ is not valid: ${messageOf(error).replace(/^.*\/g?i?u: /s, '')}.`);
  }
}

/** Replaces as RE2 does: only `\0` to `\9` and `\\` are special, and no empty match directly follows a match. */
export function replaceAsRe2(text: string, regex: RegExp, rewrite: string): string {
  let end = -1;
  return text.replace(regex, (...found: (string | undefined)[]) => {
    const [match = '', start] = [found[0], Number(found.at(-2))];
    if (match === '' && start === end) return '';
    end = start + match.length;
    return rewrite.replace(/\\(.?)/gs, (_, next: string) => {
      if (next === '\\') return next;
      if (!/\d/.test(next) || Number(next) >= found.length - 2)
        fail(`the rewrite '${rewrite}' names no group with \\${next}.`);
      return found[Number(next)] ?? '';
    });
  });
}
