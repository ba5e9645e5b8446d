// Package manual holds the README and docs to the product. It follows the tutorial and the guides on real API servers,
// and applies every YAML block. CONTRIBUTING.md says how to write a page for that.
package manual
