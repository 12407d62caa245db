// Keeps a map of orders, each of which is five objects, and prints the collector's count.
package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
)

type Customer struct {
	name   string
	orders int
}

type Line struct {
	note     string
	quantity int
}

type Order struct {
	id       string
	customer *Customer
	lines    []*Line
	payload  any
}

var orders = map[string]*Order{}

func main() {
	millions, _ := strconv.Atoi(os.Args[1])
	customers := make([]*Customer, 10000)
	for n := range customers {
		customers[n] = &Customer{name: fmt.Sprintf("customer-%012d", n)}
	}
	for n := range millions * 200000 {
		id := fmt.Sprintf("order-%016d", n)
		line := &Line{fmt.Sprintf("note on order %016d", n), n}
		orders[id] = &Order{id, customers[n*7919%len(customers)], []*Line{line}, line}
	}
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	fmt.Println(stats.HeapObjects)
	os.Stdin.Read(make([]byte, 1))
}
