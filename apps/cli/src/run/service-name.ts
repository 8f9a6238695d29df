const LAUNCHER =
  /^(?:npx|bunx?|pnpm|yarn|npm|uvx?|pipx|node|deno|tsx|python[\d.]*|py|java|dotnet|go|cmd|run|exec|dlx|tool)$/i;
const SWITCH = /^(?:--|-y|--yes|--no|-q|--quiet|-m|-u|-jar|\/c)$/;
/** Names of files and folders that say nothing about which server this is. */
const COMMON = /^(?:index|main|__main__|server|cli|app|dist|build|src|lib|bin|out|\.*)$/i;
const EXTENSION = /\.(?:[cm]?[jt]s|py|jar|dll|exe|cmd|bat|sh)$/i;
const PACKAGE = /^(@[\w.-]+\/[\w.-]+)(?:@|$)/;

function nameIn(word: string): string {
  const parts = word.split(/[\\/]/).map((part) => part.replace(EXTENSION, '').replace(/(?:@|==).*/, ''));
  return PACKAGE.exec(word)?.[1] ?? parts.findLast((part) => !COMMON.test(part)) ?? parts.at(-1) ?? '';
}

/**
 * Names a server after its command: `mcp-server-git` for `uvx mcp-server-git`, `notes` for `node notes/dist/index.js`.
 * It reads no further than the first flag that it does not know, since what follows may be a secret.
 */
export function serviceNameOf(command: readonly string[]): string {
  let name = 'mcp-server';
  for (const word of command) {
    if (SWITCH.test(word)) continue;
    if (word.startsWith('-') || word.includes('://')) break;
    const candidate = nameIn(word);
    if (!/^[\w@][\w./ -]{0,99}$/.test(candidate)) break;
    name = candidate;
    if (!LAUNCHER.test(word.split(/[\\/]/).at(-1)?.replace(EXTENSION, '') ?? '')) break;
  }
  return name;
}
