function __ingot_ask
    set -l words (commandline -opc)
    set -l typed (commandline -ct | string unescape)
    set -g __ingot_candidates ($words[1] __complete $words[2..] "$typed" 2>/dev/null)
    set -q __ingot_candidates[1]
end
# Without candidates, fish offers files.
complete -c ingot -n __ingot_ask -f -a '$__ingot_candidates'
