package table

import (
	"testing"

	"bayesd/internal/fault"
)

func TestSpreadsheetFormsAgree(t *testing.T) {
	for name, text := range map[string]string{
		"clean":                    "x,y\n1,1.5\n2,-20\n",
		"byte-order mark":          "\ufeffx,y\n1,1.5\n2,-20",
		"line ends":                "x,y\r1,1.5\r\n2,-20\r\r\n",
		"semicolons":               "x;y\n1;1.5\n2;-20\n",
		"decimal commas":           "x;y\n1;1,5\n2;-20\n",
		"tabs":                     "x\ty\n1\t1,5\n2\t-2e1\n",
		"quoted commas":            "x,y\n1,\"1,5\"\n2,−20\n",
		"spaces":                   " x , \"y\" \n 1 ,\u00a01.5\n\"2\" , \" -20\" \n",
		"empty rows":               "\n,\nx,y\n\n1,1.5\n  \n,\n2,-20\n,,,\n",
		"empty columns":            ",x,,y,\n,1,,1.5,\n,2,,-20,\n",
		"trailing separator":       "x,y\n1,1.5,\n2,-20,\n",
		"title":                    "Trial 3\nx,y\n1,1.5\n2,-20\n",
		"padded title":             "Trial;\n;\nx;y\n1;1,5\n2;-20\n",
		"title with a comma":       "Trial, spring\n\nx,y\n1,1.5\n2,-20\n",
		"export details":           "Exported,today\nRows,2\n\nx,y,z\n1,1.5,a\n2,-20,b\n",
		"comments":                 "# one, two\nx,y\n1,1.5\n2,-20\n",
		"group names":              "Details,,Values,\ng,h,x,y\na,b,1,1.5\na,b,2,-20\n",
		"sep line":                 "sep=;\r\nx;y\r\n1;1,5\r\n2;-20\r\n",
		"R row names":              "\"\",\"x\",\"y\"\n\"1\",1,1.5\n\"2\",2,-20\n",
		"unnamed notes":            "x,y,\n1,1.5,check\n2,-20,again\n",
		"years as names":           "Sales\nx,y,2019,2020\n1,1.5,3,4\n2,-20,5,6\n",
		"unused junk":              "x,y,n,n,m\n1,1.5,\"a,\n\"\"b\"\"\",5'3\",\"1,234\"\n2,-20,\"Big\" Jim,Inf,$3\n",
		"write.table":              "\"x\" \"y\"\n\"1\" 1 1.5\n\"2\" 2 -20\n",
		"write.table with a comma": "\"x\" \"g\" \"y\"\n\"1\" 1 \"a, b\" 1.5\n\"2\" 2 \"c, d\" -20\n",
		"write.table unquoted":     "x\ty\n1\t1\t1.5\n2\t2\t-20\n",
		"savetxt":                  "# x y\n1.0e+00 1.5e+00\n2.0e+00 -2.0e+01\n",
		"savetxt with commas":      "# x,y\n1.0e+00,1.5e+00\n2.0e+00,-2.0e+01\n",
		"aligned":                  "x      y\n1    1.5\n2  -20.0\n",
		"prices under a title":     "Exported,today\n\nx,y\n$1,$1.50\n$2,($20)\n",
		"bracketed name":           "[Na],x,y\n0,1,1.5\n0,2,-20\n",
	} {
		t.Run(name, func(t *testing.T) {
			wantNumbers(t, text, "x", "[1 2]")
			wantNumbers(t, text, "y", "[1.5 -20]")
		})
	}
}

func TestCSVValues(t *testing.T) {
	for text, want := range map[string]string{
		"y\n":                                "[]",
		"x,y\n1,\n2,NA\n3,NaN\n4,nan\n5,1\n": "[NaN NaN NaN NaN 1]",
		"x,y\n\nNA,NA\n1,2\n":                "[NaN 2]",
		"x y\n1 200\n2 35\n":                 "[200 35]",
		"# x y\n1 200\n2 350\n":              "[200 350]",
		"y\n1 200\n7 350\n3 120\n":           "[1200 7350 3120]",
		"y\nTRUE\nFALSE\n":                   "[1 0]",
		"y\n1\n\n3\n\n\n":                    "[1 NaN 3]",
		"Heights\n\ny\n1\n2\n":               "[1 2]",
		"y\n1,5\n2\n":                        "[1.5 2]",
		"x,y\n1,1.234\n":                     "[1.234]",
		"x\ty\n1\t1.234\n":                   "[1.234]",
		"x;y\n1;1,234\n2;0,5\n":              "[1.234 0.5]",
		"x;y\n0,5;1,234\n":                   "[1.234]",
		"x;y\n0.5;1.234\n":                   "[1.234]",

		// Honest data that happens to end in its sum.
		"y\n1\n2\n3\n":                               "[1 2 3]",
		"y\n0\n1\n0\n0\n1\n":                         "[0 1 0 0 1]",
		"y\n2\n1\n1\n3\n7\n":                         "[2 1 1 3 7]",
		"y\n0\n10\n20\n30\n60\n":                     "[0 10 20 30 60]",
		"x,y\n1,12\n2,15\n3,9\n4,36\n":               "[12 15 9 36]",
		"g,y\nHDL,50\nLDL,100\nTotal,190\n":          "[50 100 190]",
		"x,y\n31,1\n22,1\n25,1\n30,1\n28,1\n136,2\n": "[1 1 1 1 1 2]",
	} {
		wantNumbers(t, text, "y", want)
	}
}

func TestCSVRefusals(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{" \n,\n", "the file is empty"},
		{"x y\n1 200\n2 350\n3 120\n", "spaces may separate columns or thousands"},
		{"y\n1 200\n2 350\n3 120\n", "spaces may separate columns or thousands"},
		{"1,2\n3,4\n", "line 1 holds data"},
		{"Title\na,512\nb,89\n", "line 2 holds data"},
		{"```csv\nx,y\n1,2\n```\n", "code fence"},
		{"x,y,y\n1,2,3\n", `column "y": more than one column`},
		{"x,y\n1,2\n3\n4,5\n", `line 3, "3", has 1 cell but the header on line 1 has 2`},
		{"x,y\n1,1,234\n2,2,345\n", "line 2, \"1,1,234\", has 3 cells"},
		{"x,y\n1,2\n1,234,\n", "line 3"},
		{"x,y\n1,\"2\n3,4\n", "line 2: a quote is opened"},
		{"g,y\n\"a,1\nb,2\n\"c\",3\n", "line 2: a quote is opened"},
		{"x,y\n1,7\n\n2,\"1,234\"\n", `column "y", row 2 (line 4): "1,234" is ambiguous`},
		{"y\n987\n1,234\n", `"1,234" is ambiguous`},
		{"x;y\n1;1,234\n2;987\n", `"1,234" is ambiguous`},
		{"x;y\n1;1.234\n", `"1.234" is ambiguous`},
		{"x\ty\n0,5\t1.234\n", `"1.234" is ambiguous`},
		{"x;y\n1;1,5\n2;1.234\n", "mix commas and points"},
		{"x,y\ns,cm\n1,2\n", `row 1 (line 2): "cm" is not a number; if this is a row of units`},
		{"x,y\n1,2\nx,y\n3,4\n", "repeats the header"},
		{"g,y\r\"a\rb\",1\rc,-Inf\r", `row 2 (line 4): "-Inf" is infinite`},
		{"x,y\n1,1e999\n", "too large"},
		{"x,y\n1,0x10\n", "is not a number"},
		{"x,y\n1,none\n", "write a missing value as NA"},
		{"x,y\n1,#DIV/0!\n", "spreadsheet's error"},
		{"x,y\n1,a\n", "holds labels"},
		{"g,y\na,1\nb,2\nTotal,3\n", `row 3 (line 4): the row "Total" is a total`},
		{"g,x,y\na,1.3,1\nb,2.2,2\nSum,3.49,\n", "is a total"},
		{"y\n12\n15\n9\n36\n", `row 4 (line 5): "36" is the sum`},
		{"x,y\n1,31\n2,22\n3,25\n4,30\n5,28\n6,136\n", `"136" is the sum`},
		{"x;y\n1,5;0,1\n-2;0,7\n3;0,2\n2,5;1\n", `"1" is the sum`},
	} {
		t.Run(c.text, func(t *testing.T) {
			_, err := numbers(t, c.text, "y")
			if got := wantRefusal(t, err, fault.Invalid, c.want); got.Pointer != "/data" {
				t.Errorf("pointer = %q", got.Pointer)
			}
		})
	}
}

func TestAColumnWithSpacesStaysOne(t *testing.T) {
	for _, text := range []string{
		"unit price\n1 234\n2 045\n", "unit price\n1 234\n345\n", "unit price\niPhone 12\nPixel 7\n", "unit price\n2025-01-01 06:00\n2025-01-02 07:00\n",
		"\"unit price\"\n\"a b\"\n\"c d\"\n",
	} {
		if c, err := column(t, text, "unit price"); err != nil || c.Len() != 2 {
			t.Errorf("%q: %v", text, err)
		}
	}
}
