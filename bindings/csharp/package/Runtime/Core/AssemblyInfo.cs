using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Hotwit.Unity")]
[assembly: InternalsVisibleTo("Hotwit.Tests")]
