# Types $1 and a tab into an interactive zsh that has the current folder's completions.
zmodload zsh/zpty
zpty typist zsh -f -i
zpty -w typist 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; bindkey -e'
zpty -w typist "$1"$'\t\C-aecho completed: '
zpty -w typist exit
zpty -r typist
