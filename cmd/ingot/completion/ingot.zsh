#compdef ingot
_ingot() {
  local line
  local -a candidates
  for line in ${(f)"$(${~words[1]} __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"}; do
    line=${${line//\\/\\\\}//:/\\:}
    candidates+=("${${line%$'\t'}/$'\t'/:}")
  done
  if (($#candidates)); then
    _describe ingot candidates
  else
    compset -P '--[a-z-]##='
    _files
  fi
}
if [[ $funcstack[1] == _ingot ]]; then
  _ingot "$@" # it was found in $fpath
else
  compdef _ingot ingot
fi
