package dist

// The priors of smooth functions are registered here, and are worked out in package smooth.
var (
	// GPFamily has the parameters sd and length, and then a period if it is periodic.
	GPFamily = &Family{IsSmooth: true}
	// SplineFamily has the parameter sd.
	SplineFamily = &Family{IsSmooth: true}
)

// KernelArgument is the name by which a GP is given one of the Kernels. With none, its kernel is the squared exponential.
const KernelArgument = "kernel"

// Kernels are the Matérn kernels of smoothness 1/2, 3/2 and 5/2.
var Kernels = []string{"matern12", "matern32", "matern52"}

func init() {
	sd := Argument{Name: "sd", Domain: Positive, IsSD: true}
	length := Argument{Name: "length", Domain: Positive}
	register(Form{Name: "GP", Arguments: []Argument{sd, length}, Family: GPFamily})
	register(Form{Name: "GP", Arguments: append([]Argument{sd, length}, byName(Argument{Name: "period", Domain: Positive})...), Family: GPFamily})
	register(Form{Name: "Spline", Arguments: []Argument{sd}, Family: SplineFamily})
}
