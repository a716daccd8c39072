// Package train holds the trainer's Python source, so that an installed program needs no checkout.
package train

import "embed"

// Source has the package chatie_train and its requirements.txt.
//
//go:embed chatie_train/*.py requirements.txt
var Source embed.FS
