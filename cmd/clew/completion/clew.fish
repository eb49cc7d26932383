# Completion of clew for fish: clew complete fish > ~/.config/fish/completions/clew.fish
function __clew_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l typed (string unescape -- "$current")
    set -l answers ($words[1] complete --words -- $words[2..-1] "$typed" 2>/dev/null)
    if set -q answers[1]
        printf '%s\n' $answers
    else
        # A command that has no completion of its own gets fish's for files.
        complete --do-complete "__clew_files $current"
    end
end
complete -c clew -f -k -a '(__clew_complete)'
