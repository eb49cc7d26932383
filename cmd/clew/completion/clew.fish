# Completion of clew for fish: clew complete fish > ~/.config/fish/completions/clew.fish
function __clew_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l answers ($words[1] complete --words -- $words[2..-1] "$current" 2>/dev/null)
    if set -q answers[1]
        printf '%s\n' $answers
    else
        __fish_complete_path "$current"
    end
end
complete -c clew -f -k -a '(__clew_complete)'
