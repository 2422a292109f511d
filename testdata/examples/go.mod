module examples

go 1.26.0

require (
	cogentcore.org/lab v0.1.18
	github.com/cpmech/gosl v1.2.8
	github.com/goskel/skel v0.0.0
	github.com/sbromberger/gompi v0.2.0
)

replace github.com/goskel/skel => ../..
