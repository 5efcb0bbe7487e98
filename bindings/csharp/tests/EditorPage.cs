using System;
using System.Net.Http;
using System.Net.WebSockets;
using System.Text;
using System.Threading.Tasks;

namespace Hotwit.Tests
{
    /// <summary>Does what a browser would at the address of a test's own host.</summary>
    internal static class EditorPage
    {
        public static async Task<string> LengthenReach(string address)
        {
            var page = new Uri(address);
            using var client = new HttpClient(new HttpClientHandler { UseProxy = false });
            Check.Has(await client.GetStringAsync(page), "<html");
            using var socket = new ClientWebSocket();
            socket.Options.Proxy = null;
            await socket.ConnectAsync(new Uri($"ws://{page.Authority}/socket?{page.Fragment[1..]}"), default);
            const string Call = @"{""id"": 1, ""call"": ""edit"", ""args"": {""edit"": {""set"": {""of"": 1, ""values"": {""plan.attack_range_m"": 4}}}}}";
            await socket.SendAsync(Encoding.UTF8.GetBytes(Call), WebSocketMessageType.Text, endOfMessage: true, default);
            byte[] answer = new byte[4096];
            return Encoding.UTF8.GetString(answer, 0, (await socket.ReceiveAsync(answer, default)).Count);
        }
    }
}
