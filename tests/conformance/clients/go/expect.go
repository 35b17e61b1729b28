package main

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/twmb/franz-go/pkg/sr"
)

// Failures panic, so that the trace names the line.

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func expect[T any](got, want T) {
	if !reflect.DeepEqual(got, want) {
		panic(fmt.Sprintf("got %+v, want %+v", got, want))
	}
}

func errorCode(_ any, err error) int {
	var refusal *sr.ResponseError
	if !errors.As(err, &refusal) {
		panic(fmt.Sprintf("got %v, want a refusal", err))
	}
	return refusal.ErrorCode
}
