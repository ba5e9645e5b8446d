// Package packed compresses what the hub keeps in Secrets, which hold only 1 MiB.
package packed

import (
	"bytes"
	"compress/gzip"
	"io"
)

// Pack compresses a text with gzip.
func Pack(text []byte) []byte {
	var data bytes.Buffer
	writer := gzip.NewWriter(&data)
	_, _ = writer.Write(text) // writing to a buffer cannot fail
	_ = writer.Close()
	return data.Bytes()
}

// Unpack is the reverse of Pack. It reads to the end, where gzip's checksum shows any damage.
func Unpack(data []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
