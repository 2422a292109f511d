package collective

// A Member is one rank's end of a communicator. Each call blocks until it is
// complete, and a receive names the exact size that it expects.
type Member interface {
	Rank() int
	Size() int
	Send(to, bytes int)
	Recv(from, bytes int)
	// Exchange sends and receives at the same time.
	Exchange(to, sendBytes, from, recvBytes int)
}

// Sizes gives the bytes that belong to each rank.
type Sizes func(rank int) int
