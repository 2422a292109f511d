//go:build linux && (amd64 || arm64)

package guard

import (
	"os"
	"runtime"
	"syscall"
	"unsafe"
)

// repeat makes the call in the supervisor, on other names, and copies its results to the caller.
func (r *request) repeat(name, newName string) (value int, err error) {
	args := r.args
	var pins runtime.Pinner
	defer pins.Unpin()
	pass := func(position int, data []byte) []byte {
		data = append(data, 0)
		pins.Pin(&data[0])
		args[position] = uintptr(unsafe.Pointer(&data[0]))
		return data[:len(data)-1]
	}
	if r.name != byDescriptor {
		pass(r.name, []byte(name))
	} else if fd, err := syscall.Open(name, os.O_RDONLY|syscall.O_CLOEXEC, 0); err != nil {
		return 0, err
	} else {
		defer syscall.Close(fd)
		args[0] = uintptr(fd)
	}
	if newName != "" {
		pass(r.newName, []byte(newName))
	}
	copies := make([][]byte, len(r.buffers))
	for i, b := range r.buffers {
		if r.args[b.at] == 0 {
			continue
		}
		data, err := r.copyIn(b)
		if err != nil {
			return 0, err
		}
		if copies[i] = pass(b.at, data); b.sizeAt != 0 {
			args[b.sizeAt] = uintptr(len(data))
		}
	}
	result, _, failure := syscall.Syscall6(uintptr(r.number), args[0], args[1], args[2], args[3], args[4], args[5])
	if failure != 0 {
		return 0, failure
	}
	for i, b := range r.buffers {
		if b.sizeAt != 0 {
			copies[i] = copies[i][:min(int(result), len(copies[i]))]
		}
		if b.filled && err == nil {
			err = r.write(r.args[b.at], copies[i])
		}
	}
	return int(result), err
}

func (r *request) copyIn(b buffer) ([]byte, error) {
	const longest = 64 << 10 // of an attribute's value
	switch {
	case b.sizeAt != 0:
		return r.read(r.args[b.at], int(min(r.args[b.sizeAt], longest)))
	case b.size != 0:
		return r.read(r.args[b.at], b.size)
	}
	text, err := r.text(r.args[b.at])
	return []byte(text), err
}
