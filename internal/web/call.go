package web

import (
	"context"
	"errors"
	"net/http"

	"github.com/go-json-experiment/json"

	"equivocal/fault"
)

const largestRequest = 1 << 20 // bytes

// nothing is the request or the response of a call that has none.
type nothing struct{}

// call makes a handler of a function. The JSON has the fields' Go names, and a nil slice is [].
func call[Request, Response any](f func(context.Context, Request) (Response, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, largestRequest), &request, json.RejectUnknownMembers(true)); err != nil {
			refuse(w, fault.New(fault.Malformed, "cannot read the request: %v", err))
			return
		}
		response, err := f(r.Context(), request)
		if err != nil {
			refuse(w, err)
			return
		}
		reply(w, http.StatusOK, response)
	})
}

// download makes a handler of a function that writes a file, or refuses before it has begun to.
func download(f func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := f(w, r); err != nil {
			refuse(w, err)
		}
	})
}

func reply[Response any](w http.ResponseWriter, status int, response Response) {
	body, err := json.Marshal(response, json.Deterministic(true))
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the browser has gone
}

// refuse sends any error in the form of a fault.Error.
func refuse(w http.ResponseWriter, err error) {
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		reply(w, http.StatusBadRequest, failure)
		return
	}
	reply(w, http.StatusInternalServerError, fault.New(fault.Internal, "%v", err).WithHint("check that the database is running, and try again"))
}
