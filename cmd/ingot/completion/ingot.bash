_ingot() {
  local words=() word i candidate
  # Bash makes three words of --flag=value, and of a path with a colon.
  for ((i = 1; i <= COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    if ((i > 1)) && [[ $word == = || $word == +(:) || ${COMP_WORDS[i - 1]} == = || ${COMP_WORDS[i - 1]} == +(:) ]]; then
      words[${#words[@]} - 1]+=$word
    else
      words+=("$word")
    fi
  done
  # Readline replaces only $2, the end of the last word.
  local typed=${words[${#words[@]} - 1]}
  local kept=$((${#typed} - ${#2}))
  COMPREPLY=()
  while IFS=$'\t' read -r candidate _; do
    printf -v word %q "${candidate:kept}"
    COMPREPLY+=("${word//\\,/,}")
  done < <("${1/#\~/$HOME}" __complete "${words[@]}" 2>/dev/null)
}
complete -o default -F _ingot ingot
