package collective

// Gatherv sends each block straight to the root, since only it knows their
// sizes. own is this member's size, and blocks is used only at the root.
func Gatherv(m Member, root, own int, blocks Sizes) {
	if m.Rank() != root {
		m.Send(root, own)
		return
	}
	for from := range m.Size() {
		if from != root {
			m.Recv(from, blocks(from))
		}
	}
}

// Scatterv is the reverse of Gatherv.
func Scatterv(m Member, root, own int, blocks Sizes) {
	if m.Rank() != root {
		m.Recv(root, own)
		return
	}
	for to := range m.Size() {
		if to != root {
			m.Send(to, blocks(to))
		}
	}
}

func each(bytes int) Sizes { return func(int) int { return bytes } }
