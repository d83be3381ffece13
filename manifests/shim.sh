#!/bin/sh
# Hands a Claude Code hook to gitflow-hooks. Where that is not installed, it keeps the agent from running git and
# gh in a managed repository. `gitflow-hooks check` fails if this file is edited; `install` restores it.
#
# Usage: [--optional] [SUBCOMMAND] [ARGUMENT...]
# The subcommand is `guard` unless one is given. With --optional, a missing gitflow-hooks is no error.

optional=
[ "${1-}" != --optional ] || { optional=yes && shift; }
case ${1-} in '' | --rule) set -- guard "$@" ;; esac
command -v gitflow-hooks >/dev/null 2>&1 && exec gitflow-hooks "$@"
[ ! -x "${HOME-}/.cargo/bin/gitflow-hooks" ] || exec "$HOME/.cargo/bin/gitflow-hooks" "$@"
[ -z "$optional" ] && [ "$1" != banner ] || exit 0

remedy='Ask the user to install it, with the install.sh of a release or, in its source: cargo install --locked --path .'
refuse() {
  printf 'gitflow-hooks is not installed, and %s. %s\n' "$1" "$remedy" >&2
  exit 2
}
[ "$1" = guard ] || refuse "nothing else can run \"$1\""
command -v jq >/dev/null 2>&1 || refuse 'neither is jq, so no call can be checked'

# Whether the user's policy file lists the repository in the current folder as unmanaged.
left_alone() {
  jq -Rrs '[scan("(?:^|\n)\\s*unmanaged\\s*=\\s*\\[([^]]*)")[0] | gsub("#[^\n]*"; "")][]
    | scan("[\"\u0027]([^\"\u0027]+)")[0] | sub("^~"; env.HOME) | rtrimstr("/")' "$1" | {
    while IFS= read -r glob; do
      # shellcheck disable=SC2254
      case $PWD in $glob | */$glob) exit 0 ;; esac
    done
    exit 1
  }
}

# Whether the folder $1, or else the working directory, is in a managed repository.
managed() (
  [ ! -d "$1" ] || cd -P -- "$1" || exit 0
  until [ -e .git ]; do
    [ "$PWD" != / ] && cd -P .. || exit 1
  done
  common=$(git rev-parse --git-common-dir 2>/dev/null) || common=.git
  for root in . "$common/.."; do
    [ -e "$root/.gitflow-hooks.toml" ] || [ -e "$root/vergil.toml" ] && exit 0
  done
  git config --local --get-regexp '^gitflow\.' >/dev/null 2>&1 && exit 0
  outer=$(git rev-parse --show-superproject-working-tree 2>/dev/null) && [ -n "$outer" ] && managed "$outer" && exit 0
  policy=${XDG_CONFIG_HOME:-${HOME-}/.config}/gitflow-hooks/config.toml
  [ -e "$policy" ] && [ -n "$(git remote 2>/dev/null)" ] && cd -P "$common/.." && ! left_alone "$policy"
)

# Prints "pass", "deny" or what is wrong with the input; then, after a colon, the folder of the call.
# shellcheck disable=SC2016
answer=$(jq -rs '
  def token: "(?<heredoc><<-?[ \t]*[\\\\\"\u0027]?(?<tag>[\\w.-]+)[\"\u0027]?(?<rest>[^\n]*)\n(?:[^\n]*\n)*?\t*\\k<tag>(?=\n|$))"
    + "|#[^\n]*|[0-9]*[<>]+&?[ \t]*[^\\s;&|()<>]*|[;&|()`\n]"
    + "|(?:\u0027[^\u0027]*\u0027|\"(?:[^\"\\\\]+|\\\\(?:.|\n))*\"|\\\\(?:.|\n)|[^\\s;&|()<>`\"\u0027\\\\]+)+";
  def name: gsub("[\"\u0027\\\\\n]"; "") | sub(".*/"; "");
  def unquoted: gsub("^[\"\u0027]|[\"\u0027]$"; "");
  def prefix: "^(!|[{]|if|then|elif|else|do|while|until|\\w+=(.|\n)*|[0-9]*[<>].*|\\\\\n)$";
  def wrapper: "^(env|sudo|doas|command|exec|time|timeout|nice|nohup|setsid|stdbuf|watch|xargs"
    + "|uv|poetry|pipenv|npx|pnpm|bundle|mise|direnv)$";
  def unwrapped: if .[0] // "" | test("^(-[ugsCI]|--(with|user|project))$") then .[2:] | unwrapped
    elif .[0] // "" | test("^(-.*|[0-9.]+[smhd]?|run|exec)$") then .[1:] | unwrapped else . end;
  def commands: reduce (match(token; "g") | if .captures[0].string then .captures[2].string | match(token; "g") else . end
    | .string) as $word ([[]];
    if $word | test("^([;&|()`\n]|-exec|-execdir)$") then . + [[]] else .[-1] += [$word] end) | .[];
  def raw:
    def runs: until(length == 0 or (.[0] | test(prefix) | not); .[1:]) | (.[0] // "" | name) as $program
      | if $program | test("^(git|gh)(\\.exe)?$") then true
        elif $program == "eval" then .[1:] | map(unquoted) | join(" ") | raw
        elif $program | test("^(ba|da|k|z)?sh$") then any(.[]; test("^-[a-z]*c")) and any(.[1:][]; unquoted | raw)
        elif ($program | test(wrapper)) and .[:2] != ["command", "-v"] then .[1:] | unwrapped | runs
        else false end;
    test("\\b(git|gh)\\b") and (
      (test("(\\| *(ba|da|k|z)?sh *($|[;&\n])|\\b(ba|da|k|z)?sh +<<)") and test("\\b(git|gh)\\s"))
      or any(commands; runs or any(.[]; test("^[^\u0027#]*\".*(\\$\\(|`)([^)`]*[;&|])? *(git|gh)\\b"))));
  (if length == 0 then "the input is empty"
   elif length > 1 or (.[0] | type) != "object" then "the input is not a JSON object"
   else .[0]
     | if (.hook_event_name // "PreToolUse") != "PreToolUse" then "pass"
       elif .tool_name | IN("Bash", "Monitor", "PowerShell", null) | not then "pass"
       elif [.tool_input.command? | strings] == [] then
         if .tool_name == "Monitor" then "pass" else "the input has no tool_input.command string" end
       elif .tool_input.command | raw then "deny"
       else "pass" end
   end) + ":" + ((.[0].cwd? | strings) // "")
' 2>/dev/null) || answer='the input is not valid JSON:'

verdict=${answer%%:*}
[ "$verdict" != pass ] && managed "${answer#*:}" || exit 0
[ "$verdict" = deny ] || refuse "$verdict"
jq -cn --arg reason "gitflow-hooks is not installed, so git and gh cannot be checked in this repository. $remedy" \
  '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: $reason}}' ||
  exit 2
