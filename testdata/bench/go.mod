module bench

go 1.26

require github.com/sbromberger/gompi v0.2.0
