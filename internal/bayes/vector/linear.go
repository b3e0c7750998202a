package vector

func sumGo(x []float64) float64 {
	total := 0.0
	for _, v := range x {
		total += v
	}
	return total
}

func dotGo(x, y []float64) float64 {
	total := 0.0
	for i, v := range prefix(y, len(x)) {
		total += x[i] * v
	}
	return total
}

func addScaledGo(dst []float64, a float64, x []float64) {
	for i, v := range prefix(x, len(dst)) {
		dst[i] += a * v
	}
}

func mulGo(dst, x, y []float64) {
	x, y = prefix(x, len(dst)), prefix(y, len(dst))
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

func addProductGo(dst, x, y []float64) {
	x, y = prefix(x, len(dst)), prefix(y, len(dst))
	for i := range dst {
		dst[i] += x[i] * y[i]
	}
}

func combineGo(dst []float64, base float64, weights []float64, columns [][]float64) {
	if len(weights) == 0 {
		for i := range dst {
			dst[i] = base
		}
		return
	}
	for i, v := range prefix(columns[0], len(dst)) {
		dst[i] = base + weights[0]*v
	}
	for k := 1; k < len(weights); k++ {
		addScaledGo(dst, weights[k], columns[k])
	}
}

func dotsGo(dst, x []float64, columns [][]float64) {
	for k := range dst {
		dst[k] = dotGo(x, columns[k])
	}
}
