// Each script hands the words of the command line to `coppice __complete`, and so never goes out of date.
// The answer is a line that says what kind of word this is, then one candidate a line, with a tab before its description.

// For bash 3.2 too. A branch's name may hold $( ), so it never passes through `compgen -W`, which would run that.
const BASH = `_coppice() {
  local line kind='' word words=() start=0 at
  # Bash splits --branch=x into three words; coppice takes them as one.
  for ((at = 1; at <= COMP_CWORD; at++)); do
    word=\${COMP_WORDS[at]}
    if ((at > 1)) && [[ $word == = || \${COMP_WORDS[at-1]} == = ]]; then
      words[\${#words[@]}-1]+=$word
    else
      words+=("$word")
    fi
  done
  [[ $word == = ]] && word=''
  line=\${words[\${#words[@]}-1]}
  start=$((\${#line} - \${#word}))
  COMPREPLY=()
  while IFS= read -r line; do
    if [[ -z $kind ]]; then kind=$line; continue; fi
    line=\${line%%$'\\t'*}
    printf -v line %q "\${line:start}"
    COMPREPLY+=("$line")
  done < <(command coppice __complete "\${words[@]}" 2>/dev/null)
  case $kind in
    programs) while IFS= read -r line; do COMPREPLY+=("$line"); done < <(compgen -c -- "$word") ;;
    folders) compopt -o dirnames 2>/dev/null ;;
    files) compopt -o default 2>/dev/null ;;
  esac
  return 0
}
complete -F _coppice coppice
`;

const ZSH = `#compdef coppice
_coppice() {
  local -a answer
  answer=("\${(@f)$(command coppice __complete "\${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
  case $answer[1] in
    programs) _command_names -e ;;
    folders) compset -P '--*='; _files -/ ;;
    files) _files ;;
    *)
      shift answer
      answer=("\${(@)\${(@)answer//:/\\\\:}/$'\\t'/:}")
      _describe coppice answer
      ;;
  esac
}
if [[ $funcstack[1] == _coppice ]]; then
  _coppice "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
  compdef _coppice coppice
fi
`;

const FISH = `function __coppice_complete
    set -l word (commandline -ct)
    set -l before (commandline -opc)
    set -e before[1]
    set -l answer (command coppice __complete $before "$word" 2>/dev/null)
    switch "$answer[1]"
        case programs
            complete -C "$word"
        case folders
            __fish_complete_directories "$word"
        case files
            __fish_complete_path "$word"
        case '*'
            string join \\n -- $answer[2..]
    end
end
complete -c coppice -e
complete -c coppice -f -a '(__coppice_complete)'
`;

export const SCRIPTS: Record<string, string> = { bash: BASH, zsh: ZSH, fish: FISH };
