package generate

// expressions are ints, and have no effects.
var expressions = []string{
	`($E + $E)`, `($E - $E*$K)`, `($E*$K + $K)`, `($E ^ ($E >> 1) + $K)`, `($E/$K + $E%$K)`,
	`max($E, $E)`, `min($E, $E+$K)`, `($E / ($E | 1))`,
	`twice($E)`, `first($E, $E)`, `second($E, $E)`, `choose($C, $E, $E)`, `sum($E, $E, $K)`,
	`sum([]int{$E, $E}...)`, `gcd($E&63, $E&31)`, `identity($E)`, `apply(twice, $E)`,
	`apply(func(x int) int { return x + $E }, $E)`, `adder($E)($E)`,
	`(pair{$E, $E}).total()`, `pair.total(pair{a: $E})`, `(&pair{b: $E}).b`,
	`([4]int{$E, $K, $E})[$E&3]`, `(map[int]int{0: $E, 1: $E})[$E&1]`, `(box[int]{$E}).get()`,
	`shape(square{$E}).area()`, `any($E).(int)`, `int(level($E).next())`, `int(float64($E&255) * 1.5)`,
	`len(strconv.Itoa($E))`, `len(fmt.Sprint(level($E)))`, `bits.OnesCount(uint($E))`,
	`int(math.Sqrt(float64($E & 1023)))`, `slices.Max([]int{$E, $E})`, `cmp.Or($E&1, $E)`, `*pointerTo($E)`,
}

// effects are live ints whose evaluation matters. They touch no place.
var effects = []string{`tick()`, `loud($E)`, `(tick() - 2*tick())`, `second(tick(), $E)`, `rand.Intn($K)`}

// conditions begins with one that nests no other.
var conditions = []string{
	`$E&1 == 0`, `$E%3 != 1`, `$E+1 > $E`, `odd($E)`, `($E&2 == 0 && identity($C))`, `($E%5 == 0 || !($C))`, `!($C)`,
	`(pair{$E & 1, 1} == pair{1, $E & 1})`,
}

// globals declare a live and a dead variable.
var globals = []string{
	`var %s, %s = $E + $K, $D`,
	"var %s = tick() + $E\nvar %s = $D",
	`var %s, %s = both($E, $D)`,
	"var %[1]s, %[2]s int\nfunc init() { %[1]s, %[2]s = $E+$K, $D+1 }",
	"var %s = func() int { return $E + tick() }()\nvar %s = twice($D)",
}

// functions are top-level declarations, with a statement that calls each.
var functions = []struct{ declaration, call string }{
	{"func init() {«^return»}", ""},
	{"func NAME(#a, #b int) (int, int) {«+#a; -#b; ^return $E, $D»return #a + $E, #b + $D\n}",
		"#x, #y := NAME($E, $D)«uniform; +#x; -#y»"},
	{"func NAME(#p, #q *int) {«+(*#p); -(*#q); ^return»}", "NAME(&$V, &$W)"},
	{"func NAME(#p, #q *int) {«+(*#p); +(*#q); ^return»}", "NAME(&$V, &$V)"},
	{"func NAME(#n, #a, #b int) (#r, #s int) {\nif #n <= 0 {\nreturn #a, #b\n}\n#r, #s = NAME(#n-1, #a+$E, #b+$D)«+#r; -#s; =#n; ^return»return\n}",
		"#x, #y := NAME($N, $E, $D)\n$V += #x\n$W += #y"},
	{"func (#p *pair) NAME(#a int) (#r int) {\ndefer func() { #r += #p.a }()«+#p.a; -#p.b; +#a; ^return #a»return $E\n}",
		"#s := pair{$E, $D}\n#f := #s.NAME\n#x := #f($E)«uniform; +#x; +#s.a; -#s.b»"},
	{"func NAME[T any](#v T, #f func(T) int) int {\n#x := #f(#v)«+#x; ^return #f(#v)»return #x\n}",
		"#x := NAME(pair{$E, $E}, pair.total)\n#y := NAME($E, twice)\n$V += #x - #y"},
	{"func NAME(#yield func(int) bool) {\nfor #i := range $N {«=#i; ^return; ^continue»if !#yield($E) {\nreturn\n}\n}\n}",
		"for #v := range NAME {«=#v; ^break; ^continue»}"},
}
