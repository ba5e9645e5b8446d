package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachBreakStillFitsItsFile(t *testing.T) {
	for _, b := range breakages {
		_, err := b.apply("../../..")
		assert.NoError(t, err, b.name)
	}
}
