package gateway

import (
	"io/fs"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"

	"cortex/internal/platform/httpserver"
)

// panel serves a single-page application, whose own router reads any path that is not a file.
func panel(files fs.FS) http.Handler {
	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			w.Header().Set("Allow", "GET, HEAD")
			httpserver.WriteProblem(w, http.StatusMethodNotAllowed, "this address takes only GET")
			return
		}

		name := strings.TrimPrefix(r.URL.Path, "/")
		info, err := fs.Stat(files, name)
		isFile := err == nil && !info.IsDir()
		isAsset := strings.HasPrefix(name, "assets/")
		switch {
		case isAsset && !isFile:
			httpserver.WriteProblem(w, http.StatusNotFound, "the panel has no such file")
			return
		case isAsset:
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		case !isFile:
			name = "index.html"
		}
		http.ServeFileFS(w, r, files, name)
	}))
}
